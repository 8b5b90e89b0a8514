# fish completion for heaptop

function __heaptop_launches
    contains -- -- (commandline -opc)
end

function __heaptop_complete_program
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    set -l line (string escape -- $words) (commandline -ct)
    complete -C "$line"
end

function __heaptop_option
    complete -c heaptop -n 'not __heaptop_launches' $argv
end

set -l columns all heap live size blocks alloc copied residency alloc-rate gc-share gc-cpu \
    gc-elapsed cpu elapsed faults-gc faults-mut gen siztot cpttot asiz acpt dsiz dcpt rss census threads account objects major-gcs time \
    heartbeats minor major top-heap count malloc allocations temporary entries user
set -l formats hp stats eventlog prof memlog massif heaptrack columns lean lean-times coq-time trace firefox passes folded process core
set -l kinds text report markdown html json openmetrics csv hp memplot folded trace passes svg png pdf

complete -c heaptop -n __heaptop_launches -x -a '(__heaptop_complete_program)'
__heaptop_option -s p -l pid -x -a '(__fish_complete_pids)' -d 'Watch a running process'
__heaptop_option -l snapshot -d 'Say who holds the heap now, and end'
__heaptop_option -l pause -d 'Allow the program to be stopped during each snapshot'
__heaptop_option -l process -x -d 'Which GHC process to look into'
__heaptop_option -l census -x -a 'outside runtime' -d 'Who counts a launched heap'
__heaptop_option -s i -l interval -x -d 'Time between snapshots'
__heaptop_option -l malloc -d 'Run the program under heaptrack'
__heaptop_option -l for -x -d 'Stop after this long'
__heaptop_option -l load -r -d 'Run a shell command, and stop when it ends'
__heaptop_option -s c -l column -x -a "$columns" -d 'Column by name or position'
__heaptop_option -s b -l band -x -d 'Select a band'
__heaptop_option -s n -l top -x -d 'Bands drawn before the rest become other'
__heaptop_option -l sort -x -a 'size peak last growth stddev name' -d 'Band order'
__heaptop_option -l group -x -a 'none owner module package name type class detail' -d 'Merge bands or frames'
__heaptop_option -l view -x -a 'graph table flame changes owners threads findings' -d 'The view to start in'
__heaptop_option -l lines -d 'Draw lines instead of stacked areas'
__heaptop_option -l inverted -d 'Invert the flame graph'
__heaptop_option -l collapse -d 'Collapse recursion in the flame graph'
__heaptop_option -l whole-names -d 'Do not shorten the names of bands'
__heaptop_option -l min -x -a auto -d 'Bottom of the vertical scale'
__heaptop_option -l max -x -d 'Top of the vertical scale'
__heaptop_option -l log -d 'Logarithmic vertical scale'
__heaptop_option -l percent -d 'Show shares of the total'
__heaptop_option -l window -x -d 'Scroll over the last stretch of time'
__heaptop_option -l range -x -d 'Look only at a stretch of time'
__heaptop_option -l slice -x -d 'Width of a time slice'
__heaptop_option -l time -x -a none -d 'Time column of a table'
__heaptop_option -l by -x -d 'Column of a table whose values name the bands'
__heaptop_option -l every -x -d 'Rewrite the files and test the budgets this often'
__heaptop_option -l on-finding -x -d 'Run a command for each new finding'
__heaptop_option -l clock -d 'Clock times on the axis'
__heaptop_option -l rate -d 'Show the change per second of the counters in a table'
__heaptop_option -s f -l format -x -a "$formats" -d 'Override detection'
__heaptop_option -l merge -d 'Add call profiles into one tree, with a frame for each file'
__heaptop_option -s F -l follow -d 'Wait for the input to appear, and keep reading'
__heaptop_option -l mkfifo -d 'Create the input as a FIFO'
__heaptop_option -l record -r -d 'Keep a copy of what is read'
__heaptop_option -l replay -d 'Play a finished profile at its recorded pace'
__heaptop_option -l exe -r -d 'The program of a core file'
__heaptop_option -l root -x -a '(__fish_complete_directories)' -d 'Where the files of a core file are now'
__heaptop_option -l source -x -a '(__fish_complete_directories)' -d 'Where source files are looked for'
__heaptop_option -l baseline -r -d 'Compare with another run'
__heaptop_option -l check -r -d 'Test the YAML budgets'
__heaptop_option -s t -l to -x -a "$kinds" -d 'Write instead of opening the screen'
__heaptop_option -s o -l output -r -d 'Write to a file'
__heaptop_option -l size -x -d 'Cells for text, pixels for pictures'
__heaptop_option -l strict -d 'A damaged or unfinished input is an error'
__heaptop_option -l ascii -d 'Draw with ASCII only'
__heaptop_option -l color -x -a 'auto always never' -d 'When to use colour'
__heaptop_option -l theme -x -a 'default dark light colorblind mono' -d 'Colour theme'
__heaptop_option -l config -r -d 'Read this configuration too'
__heaptop_option -s h -l help -d 'Print the usage'
__heaptop_option -s V -l version -d 'Print the version'
