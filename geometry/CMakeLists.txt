brink_module(geometry
  SOURCES cell_search.cpp owners.cpp points.cpp region_shape.cpp simple_shapes.cpp thin_walls.cpp walls.cpp
          mesh/bodies.cpp mesh/facet_tree.cpp mesh/lost_bodies.cpp mesh/mesh_shape.cpp mesh/patch_winding.cpp
          mesh/pieces.cpp mesh/prisms.cpp
  USES platform)
