# The pictures of the manual. scripts/draw-figures runs this, with `data` naming a folder of raw doubles.
picture(width, height) = sprintf("set terminal pngcairo size %d,%d font 'sans,10'", width, height)
doubles = "binary format='%double'"
set palette defined (0 '#fffbe8', 1 '#f7c35f', 2 '#d9583b', 3 '#6a1f5c', 4 '#140b2e')
set tics out nomirror scale 0.5
set key top left Left reverse

eval picture(960, 340)
set output 'docs/images/shocks_1d.png'
set multiplot layout 1,2
set xlabel 'x'
set ylabel 'density'
array tube = ['shu_osher', 'woodward_colella']
array name = ['Shu-Osher, 400 cells', 'Woodward-Colella, 800 cells']
array cells = [400, 800]
array lower = [-5.0, 0.0]
array length = [10.0, 1.0]
array from = [-3, 0.55]
array to = [3, 0.9]
do for [i = 1:2] {
  x(n, count) = lower[i] + length[i] * (n + 0.5) / count
  set title name[i]
  set key at graph 0.02, (i == 1 ? 0.3 : 0.97)
  plot [from[i]:to[i]] data.tube[i].'_fine' @doubles using (x($0, 6400)):1 with lines lc 'grey60' title '6,400 cells', \
    data.tube[i] @doubles using (x($0, cells[i])):1 with lines lc '#1f6fb2' title 'WENO5', \
    data.tube[i].'_9' @doubles using (x($0, cells[i])):1 with lines lc '#d9583b' title 'WENO9'
}
unset multiplot

set output 'docs/images/sedov.png'
set multiplot layout 1,2
set xlabel 'radius'
unset key
do for [dimensions = 2:3] {
  file = data.sprintf('sedov_%dd', dimensions)
  count = dimensions == 2 ? 200 : 64
  spacing = (dimensions == 2 ? 1.0 : 1.2) / count
  exact = dimensions == 2 ? 0.75 : 1.0
  radius(n) = spacing * sqrt(sum [axis = 1:dimensions] (int(n) / count**(axis - 1) % count + 0.5)**2)
  unset xrange
  unset yrange
  stats file @doubles using 1 name 'rho' nooutput
  stats file @doubles using ($1 > 0.9 * rho_max ? radius($0) : NaN) name 'shell' nooutput
  print sprintf('Sedov in %dD: the densest shell is at r = %.4f, and the exact shock at %g', dimensions, shell_mean, exact)
  set title sprintf('Sedov in %dD: every cell, and the exact shock', dimensions)
  set arrow 1 from exact, graph 0 to exact, graph 1 nohead dashtype 2
  plot [0:1.2 * exact][0:6] file @doubles using (radius($0)):1 with dots lc '#1f6fb2'
}
unset multiplot
unset arrow
unset xlabel
unset ylabel
set size ratio -1

eval picture(960, 350)
set output 'docs/images/double_mach.png'
set title 'Double Mach reflection: density'
plot [0:3][0:1] data.'double_mach' @doubles array=(960,240) dx=1./240 dy=1./240 origin=(1./480, 1./480) with image

eval picture(960, 420)
set output 'docs/images/flows_2d.png'
set multiplot layout 1,2
set title '2D Riemann problem: density'
plot [0:1][0:1] data.'riemann_2d' @doubles array=(400,400) dx=1./400 dy=1./400 origin=(1./800, 1./800) with image
set title 'Kelvin-Helmholtz: clockwise vorticity'
plot [0:1][-0.5:0.5] data.'kelvin_helmholtz' @doubles array=(256,256) dx=1./256 dy=1./256 center=(0.5, 0) using (-$1) with image
unset multiplot

set output 'docs/images/blast_study.png'
set multiplot layout 1,2
box = "array=(64,64) dx=1./64 dy=1./64 center=(0.5, 0.5)"
set title 'Mean peak pressure'
plot [0:1][0:1] data.'mean' @doubles @box with image
set title 'Where it reaches 2, at 90% confidence'
unset colorbox
set key at graph 0.97, 0.97 right top opaque
shade(red, green, blue) = sprintf('using (%d):(%d):(%d):(255*$1)', red, green, blue)
possibly = shade(247, 195, 95)
surely = shade(176, 48, 58)
plot [0:1][0:1] data.'outer' @doubles @box @possibly with rgbalpha notitle, \
  data.'inner' @doubles @box @surely with rgbalpha notitle, \
  keyentry with boxes fill solid lc '#b0303a' title 'surely', keyentry with boxes fill solid lc '#f7c35f' title 'possibly'
unset multiplot
