# Prove time against the budget. targets.py runs it as: gnuplot -c SCRIPT DATA SVG HARDWARE
# A line of DATA has gigabytes and seconds. The host alone is below zero gigabytes.
stats ARG1 using ($1 < 0 ? $2 : NaN) name "host" nooutput

set terminal svg size 720,340 font "sans,13" background "white"
set output ARG2
set title "wide 2^{23} × 128 from host memory, whose LDE is 17 GB, on " . ARG3
set xlabel "Device memory allowed (GB)"
set ylabel "Prove time (s)"
set nonlinear x via log(x + 0.25) inverse exp(x) - 0.25
set xtics (0, 0.5, 1, 2, 4, 7.6, 12, 20, 40)
set logscale y
set ytics (0.1, 0.2, 0.5, 1, 2, 5, 10)
set yrange [0.1:10]
set xrange [0:40]
set grid
set key bottom left
plot host_mean title "the host alone" dashtype 2 linecolor "gray40", \
  ARG1 using ($1 < 0 ? NaN : $1):2 title "with recovery" with linespoints linewidth 2 pointtype 7
