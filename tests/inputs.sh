# shellcheck shell=sh
# Writes one small, clean input of every text format into the current directory.

write_inputs() {
    hp_profile demo 12 >clean.hp
    grep -v listening "${cases:?}/gc-sawtooth.stat" >clean.stat
    printf '%s\n' time,used,free 1,10.5,90 2,30.25,70 3,20,80 >clean.csv
    printf '%s\n' 'main;parse 30' 'main;parse;lex token 50' 'main;emit 20' >clean.folded
    printf '%b\n' '# 0.5' '+\t100\tcore::Array' '+\t40\tapp::Point' '# 150.0' '+\t40\tapp::Point' \
        '-\t100\tcore::Array' '# 320.0' '+\t8\tCString' >clean.memlog

    cat >clean.lean <<'TEXT'
[Elab.command] [0.500000] ✅️ theorem add_zero
  [Elab.step] [0.300000] ✅️ induction n <;> simp
    [Meta.synthInstance] [0.100000] ❌️ OfNat ℕ 1
[Elab.command] [0.250000] ✅️ def double
TEXT
    cat >clean.passes <<'TEXT'
pass name,time,alloc
file=lib/a.ml/,0.100s,8.00MB
file=lib/a.ml//parsing,0.020s,1.00MB
file=lib/a.ml//typing,0.070s,6.00MB
file=lib/a.ml//typing/infer,0.050s,
TEXT
    cat >clean.dprofile <<'TEXT'
0.100s 8.00MB 2.00MB 3.00MB lib/a.ml
  0.020s 1.00MB ------ ------ parsing
  0.070s 6.00MB 2.00MB 3.00MB typing
  0.010s 1.00MB ------ ------ other
TEXT
    cat >clean.trace <<'TEXT'
{ "traceEvents": [
{ "name": "process", "ph": "B", "ts": 1000, "pid": 1, "tid": 1 },
{ "args": { "cmd": "Chars 5 - 9 [Qed.] ", "line": "24" }, "name": "command", "ph": "B", "ts": 1100, "pid": 1, "tid": 1 },
{ "args": { "subtimes": { "Conversion": "400 us, 2 calls" }, "major_words": "0 w", "minor_words": "1E+03 w" }, "name": "command", "ph": "E", "ts": 1700, "pid": 1, "tid": 1 },
{ "args": { "major_words": "0 w", "minor_words": "2E+03 w" }, "name": "process", "ph": "E", "ts": 2000, "pid": 1, "tid": 1 }
],
"displayTimeUnit": "us" }
TEXT
    cat >clean.massif <<'TEXT'
desc: (none)
cmd: ./demo
time_unit: ms
#-----------
snapshot=0
#-----------
time=0
mem_heap_B=100
mem_heap_extra_B=8
mem_stacks_B=0
heap_tree=empty
#-----------
snapshot=1
#-----------
time=500
mem_heap_B=1000
mem_heap_extra_B=24
mem_stacks_B=0
heap_tree=peak
n2: 1000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n1: 700 0x1091: grow (demo.c:4)
  n0: 700 0x1092: main (demo.c:20)
 n0: 300 0x1093: main (demo.c:21)
TEXT
}
