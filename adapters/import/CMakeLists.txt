find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(assimp REQUIRED)

add_library(karst_import STATIC
    assimp_reader.cpp export_heightmap.cpp export_surface.cpp exr_reader.cpp
    files.cpp fill_voids.cpp finish_reader.cpp geotiff_tags.cpp glb_writer.cpp karst_files.cpp 
    mesh_screens.cpp obj_screen.cpp
    obj_writer.cpp ply_screen.cpp png_reader.cpp png_writer.cpp raw_reader.cpp read_heightmap.cpp
    read_image.cpp read_mesh.cpp skin_builder.cpp smooth_steps.cpp survey.cpp tiff_file.cpp
    tiff_reader.cpp)
add_library(Karst::import ALIAS karst_import)
karst_target(karst_import)
target_include_directories(karst_import PUBLIC include)
target_link_libraries(karst_import
    PUBLIC Karst::karst
    PRIVATE assimp::assimp JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TIFF::TIFF)
