include(dependencies.cmake)
find_package(GDAL REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

add_library(karst_import STATIC
    assimp_reader.cpp child_process.cpp export_heightmap.cpp export_surface.cpp exr_reader.cpp
    files.cpp fill_voids.cpp finish_reader.cpp gdal.cpp georeference.cpp glb_writer.cpp
    gltf_data.cpp gltf_file.cpp gltf_library.cpp gltf_reader.cpp karst_files.cpp model_builder.cpp
    obj_reader.cpp obj_writer.cpp ply_reader.cpp png_writer.cpp raster_files.cpp raster_reader.cpp raw_reader.cpp
    read_brush_image.cpp
    read_heightmap.cpp read_image.cpp read_mesh.cpp smooth_steps.cpp stl_reader.cpp triangulate.cpp
    vertex_colours.cpp vox_reader.cpp)
karst_library(import REQUIRES assimp draco libjpeg OpenEXR libpng tinyobjloader_double
    LIBS -lmeshoptimizer)
target_include_directories(karst_import PRIVATE ../disk/private)
target_link_libraries(karst_import PRIVATE
    assimp::assimp draco::draco JPEG::JPEG meshoptimizer::meshoptimizer OpenEXR::OpenEXR PNG::PNG
    tinyobjloader::tinyobjloader_double ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:glm::glm> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(karst_import SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
set_source_files_properties(gltf_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# GDAL is loaded when it is first needed, by the name of this version's library.
target_include_directories(karst_import SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})
file(REAL_PATH ${GDAL_LIBRARY} gdal_file)
string(REGEX MATCH "libgdal(\\.so\\.[0-9]+|\\.[0-9]+\\.dylib)" gdal_name ${gdal_file})
if(NOT gdal_name)
    set(gdal_name gdal${CMAKE_SHARED_LIBRARY_SUFFIX})
endif()
set(KARST_GDAL_NAME ${gdal_name} CACHE INTERNAL "")
set_source_files_properties(gdal.cpp PROPERTIES COMPILE_DEFINITIONS KARST_GDAL_NAME="${gdal_name}")
