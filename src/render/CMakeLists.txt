slosh_library(picture
  SOURCES bricks.cpp camera.cpp coloring.cpp labels.cpp picture.cpp
  PUBLIC slosh::bodies slosh::image
  PRIVATE fmt::fmt)

slosh_library(render
  FUSED renderer.cpp
  PUBLIC slosh::picture
  PRIVATE Kokkos::kokkos)
