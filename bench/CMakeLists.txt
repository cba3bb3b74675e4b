find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)
find_package(Imath REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)

# VTK's own CMake package needs Qt, MPI, Java and Python to be installed, for these few libraries.
file(GLOB vtk_folders RELATIVE /usr/include /usr/include/vtk-9*)
find_path(VTK_INCLUDE_DIR vtkFlyingEdges3D.h PATH_SUFFIXES ${vtk_folders} vtk REQUIRED)
string(REGEX MATCH "-[0-9.]+$" vtk_suffix ${VTK_INCLUDE_DIR})
set(vtk_libraries)
foreach(module IN ITEMS FiltersCore CommonExecutionModel CommonDataModel CommonMisc CommonCore sys)
    find_library(VTK_${module}_LIBRARY vtk${module}${vtk_suffix} REQUIRED)
    list(APPEND vtk_libraries ${VTK_${module}_LIBRARY})
endforeach()

add_executable(karst-bench
    main.cpp blocks.cpp bodies.cpp ground.cpp horizon.cpp joins.cpp karst.cpp meshing.cpp rays.cpp
    erosion.cpp formulas.cpp saves.cpp slides.cpp smoke.cpp structure.cpp water.cpp workloads.cpp
    peers/openvdb.cpp peers/vtk.cpp)
karst_target(karst-bench)
target_include_directories(karst-bench PRIVATE .)
target_include_directories(karst-bench SYSTEM PRIVATE ${VTK_INCLUDE_DIR})
target_link_libraries(karst-bench PRIVATE
    karst_private Karst::bullet Karst::import Karst::sqlite benchmark::benchmark
    TBB::tbb Imath::Imath ${OPENVDB_LIBRARY} ${vtk_libraries})
