find_package(Threads REQUIRED)
# Recast has no CMake package and no pkg-config file.
find_path(KARST_RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(KARST_RECAST Recast REQUIRED)
find_library(KARST_DETOUR Detour REQUIRED)

add_library(karst_recast STATIC
    own_ground.cpp navigation.cpp tile_builder.cpp tile_keeper.cpp walk_mesh.cpp workers.cpp)
add_library(Karst::recast ALIAS karst_recast)
karst_target(karst_recast)
target_include_directories(karst_recast PUBLIC include)
target_include_directories(karst_recast SYSTEM PRIVATE ${KARST_RECAST_HEADERS})
target_link_libraries(karst_recast
    PUBLIC Karst::karst
    PRIVATE ${KARST_RECAST} ${KARST_DETOUR} Threads::Threads)
