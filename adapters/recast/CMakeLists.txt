include(dependencies.cmake)

add_library(karst_recast STATIC
    game_geometry.cpp navigation.cpp tile_builder.cpp tile_scheduler.cpp walk_mesh.cpp workers.cpp)
karst_library(recast LIBS -lRecast -lDetour)
target_link_libraries(karst_recast PRIVATE KarstRecast Threads::Threads)
