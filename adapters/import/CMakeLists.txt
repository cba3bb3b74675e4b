include(dependencies.cmake)

add_library(karst_import STATIC
    assimp_reader.cpp export_heightmap.cpp export_surface.cpp exr_reader.cpp
    files.cpp fill_voids.cpp finish_reader.cpp geotiff_tags.cpp glb_writer.cpp karst_files.cpp 
    mesh_validation.cpp obj_screen.cpp
    obj_writer.cpp ply_screen.cpp png_reader.cpp png_writer.cpp raw_reader.cpp read_heightmap.cpp
    read_image.cpp read_mesh.cpp skin_builder.cpp smooth_steps.cpp georeference.cpp tiff_file.cpp
    tiff_reader.cpp)
karst_library(import REQUIRES assimp libjpeg OpenEXR libpng libtiff-4)
target_include_directories(karst_import PRIVATE ../disk/private)
target_link_libraries(karst_import
    PRIVATE assimp::assimp JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TIFF::TIFF)
