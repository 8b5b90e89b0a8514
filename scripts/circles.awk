# Reads `nm -A -P -g` of object files and names the source files that call each other in a circle,
# with one symbol for each step. Any use of a symbol counts as a call, also taking its address.

# Marks every file that `start` reaches by way of `file`.
function visit(start, file,    i)
{
    for (i = 1; i <= file_count; i++) {
        if ((file, files[i]) in calls && !((start, files[i]) in reaches)) {
            reaches[start, files[i]] = 1
            visit(start, files[i])
        }
    }
}

function in_one_circle(a, b)
{
    return (a, b) in reaches && (b, a) in reaches
}

function report(first,    i, j)
{
    print "these files call each other in a circle:"
    for (i = 1; i <= file_count; i++) {
        if (!in_one_circle(first, files[i]))
            continue
        reported[files[i]] = 1
        for (j = 1; j <= file_count; j++) {
            if ((files[i], files[j]) in calls && in_one_circle(first, files[j]))
                print "    " files[i] " -> " files[j] " (" calls[files[i], files[j]] ")"
        }
    }
}

# Automake names the object of src/base/str.c src/base/lib-str.o.
{
    file = $1
    sub(/\/[a-z]+-/, "/", file)
    sub(/\.o:$/, ".c", file)
    if (file != files[file_count])
        files[++file_count] = file
    if ($3 == "U") {
        user[++use_count] = file
        used[use_count] = $2
    } else {
        owner[$2] = file
    }
}

END {
    for (i = 1; i <= use_count; i++) {
        if (used[i] in owner)
            calls[user[i], owner[used[i]]] = used[i]
    }
    for (i = 1; i <= file_count; i++)
        visit(files[i], files[i])
    for (i = 1; i <= file_count; i++) {
        if (in_one_circle(files[i], files[i]) && !(files[i] in reported)) {
            report(files[i])
            status = 1
        }
    }
    exit status
}
