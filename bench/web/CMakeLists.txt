# Built both natively and by bindings/web, for ./dev web bench.
add_executable(karst-mesh-speed mesh_speed.cpp ../blocks.cpp)
karst_target(karst-mesh-speed)
target_include_directories(karst-mesh-speed PRIVATE .. ../../src)
if(NOT KARST_HIGHWAY_HEADERS)
    find_package(hwy REQUIRED)
endif()
target_link_libraries(karst-mesh-speed PRIVATE Karst::karst hwy::hwy)
