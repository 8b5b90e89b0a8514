# An example configuration; heaptop.yaml(5) has every key. Try it with
#
#     heaptop --config heaptop.yaml demo.hp
#
# and copy what you like to ~/.config/heaptop/config.yaml, or to a project's .heaptop.yaml.

# Long options that shape the view. The command line wins.
defaults:
  top: 12
  sort: peak

# dark, light, colorblind, mono, or a list of colours such as ["#4e79a7", "#f28e2b"].
theme: colorblind

# An action's keys replace its default ones.
keys:
  quit: [q, F10]

# The first rule that matches a band's name renames it, and bands of one name merge.
groups:
  - {name: crawler, match: "^(fetchPages|parseHtml)"}
  - {name: containers, match: 'Data\.(Map|Set|IntMap)\.'}

# A line format of your own, here for lines such as
#
#     12.5 pool=sessions used=40960
#
# The numbers say which parenthesised group holds what.
formats:
  - name: pool
    match: "^([0-9.]+) pool=([a-z]+) used=([0-9]+)"
    time: 1
    band: 2
    value: 3
    unit: bytes
