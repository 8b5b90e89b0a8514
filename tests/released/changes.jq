# Prints each place where the JSON texts in $now break a script written against those in $released.
# An object may gain keys, and a summary's columns may gain names at the end. The keys in
# `may_improve` must stay, but their values are judgements and wording that later releases refine.

def may_improve: IN("suspects", "findings", "holders", "skipped", "notes");

# A title has lost its arguments, as NEWS says.
def program: split(" ")[0];

def changes($path; $old; $new):
    if ($old | type) == "object" and ($new | type) == "object" then
        ($old | keys_unsorted[]) as $key
        | "\($path).\($key)" as $inner
        | if $new | has($key) | not then "\($inner) is missing"
          elif $key | may_improve then empty
          elif $key == "title" then changes($inner; $old.title | program; $new.title | program)
          elif $key == "columns" then changes($inner; $old[$key]; $new[$key][:$old[$key] | length])
          else changes($inner; $old[$key]; $new[$key])
          end
    elif ($old | type) == "array" and ($new | type) == "array" then
        if ($old | length) != ($new | length) then
            "\($path) has \($new | length) items, and had \($old | length)"
        else
            range($old | length) as $i | changes("\($path)[\($i)]"; $old[$i]; $new[$i])
        end
    elif $old != $new then "\($path) is \($new | tojson), and was \($old | tojson)"
    else empty
    end;

changes("output"; $released; $now)
