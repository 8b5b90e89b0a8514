# Checks the files under src/ that it is given: includes point only left, and only src/ui knows
# curses.

function complain(message)
{
    print FILENAME ":" FNR ": " message
    status = 1
}

BEGIN {
    count = split("base input target graph ghc format model leaks compare query present panes " \
        "export ui watch app", layers)
    for (i = 1; i <= count; i++)
        rank[layers[i]] = i
}

FNR == 1 {
    split(FILENAME, path, "/")
    layer = path[2]
    if (!(layer in rank))
        complain("not in a known layer")
}

/^ *# *include *"/ {
    split($0, quoted, /["\/]/)
    if (!(quoted[2] in rank))
        complain("an include must start with its layer")
    else if (layer in rank && rank[quoted[2]] > rank[layer])
        complain(layer " may not include " quoted[2])
}

/^ *# *include *<(.*curses.*|term\.h)>/ && layer != "ui" {
    complain("only src/ui may include curses")
}

END { exit status }
