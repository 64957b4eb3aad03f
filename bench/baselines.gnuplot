# A bar for each baseline. targets.py runs it as: gnuplot -c SCRIPT DATA SVG HARDWARE
# A line of DATA has a title, a ratio, and 1 if the baseline is published rather than measured.
set datafile separator tab
stats ARG1 using 2 name "ratio" nooutput

set terminal svg size 900,130 + 24 * ratio_records font "sans,13" background "white" noenhanced
set output ARG2
set title "spillway on " . ARG3
set xlabel "Times better than the baseline"
set xrange [0:1.15 * ratio_max]
set yrange [ratio_records - 0.4:-0.6]
set ytics scale 0
set lmargin at screen 0.52
set grid xtics
set key at screen 0.02, screen 0.02 left bottom Left reverse
set style fill solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead dashtype 2 front
bar(published) = column(3) == published ? column(2) / 2 : NaN
plot ARG1 using (bar(0)):0:($2 / 2):(0.35) with boxxyerror linecolor "#2b6cb0" title "measured", \
  "" using (bar(1)):0:($2 / 2):(0.35) with boxxyerror linecolor "#a0bede" \
    title "published for other programs, and not reproduced", \
  "" using 2:0:(sprintf("%.1f×", $2)):ytic(1) with labels left offset 0.5, 0 notitle
