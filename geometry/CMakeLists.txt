brink_module(geometry
  SOURCES cell_search.cpp owners.cpp points.cpp region_shape.cpp simple_shapes.cpp thin_walls.cpp walls.cpp
  USES platform)
