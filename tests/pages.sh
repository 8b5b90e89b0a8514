# shellcheck shell=sh
# shellcheck disable=SC2154 # lib.sh sets them
# The pages that html.test and browser.test read.

write_sample_pages() {
    for sample in clang.json coq.json.gz demo.hp leak.eventlog leak.stat leaky.heaptrack.gz \
        lean.txt massif.out memory.log.gz tickets.census.gz vmstat.txt words.prof; do
        run 0 "$samples/$sample" -o "$(echo "$sample" | sed 's/\.census.gz$//; s/\./-/g').html"
    done
    run 0 --baseline "$samples/hits-fixed.hp" "$samples/hits-leaky.hp" -o changed-bands.html
    run 0 --merge --baseline "$samples/shop-traces/old" "$samples/shop-traces/new" \
        -o changed-frames.html
    run 0 "$cases/no-data.hp" -o empty.html
}

# At t seconds of 0 to 100, leaky has t KiB, steady 40 KiB and tiny 8 B.
write_known_pages() {
    hp_header steps >steps.hp
    for time in $(seq 0 100); do
        hp_sample "$time" leaky $((time * 1024)) steady 40960 tiny 8
    done >>steps.hp
    run 0 steps.hp -o steps.html
    printf 'main;%s\n' 'check 30000' 'check;unify 60000' 'emit 9000' 'parse 950' 'parse;lex 50' \
        >calls.folded
    run 0 calls.folded -o calls.html
}

write_hostile_pages() {
    cat >hostile-names <<'END'
</script><script>alert(1)</script>
<img src=x onerror=alert(2)>
" onmouseover="alert(3)
' onmouseover='alert(4)
</title></style><marquee><!--<script>
&lt %s%n \u003c ${alert(5)} ]]>
END
    hp_header '</title><img src=x onerror=alert(6)>' >hostile.hp
    for time in $(seq 1 30); do
        echo "BEGIN_SAMPLE $time"
        awk -v time="$time" '{ printf "%s\t%d\n", $0, NR * time * 100000 }' hostile-names
        echo "END_SAMPLE $time"
        echo "MARK $time"
    done >>hostile.hp
    run 0 --baseline steps.hp hostile.hp -o hostile-bands.html
    awk '{ print "main;" $0 ";leaf", NR }' hostile-names >hostile.folded
    run 0 --baseline calls.folded hostile.folded -o hostile-frames.html
    { echo "time,$(head -n 2 hostile-names | paste -sd,)" && seq -f '%g,1,2' 5; } >hostile.csv
    run 0 hostile.csv -o hostile-columns.html
}
