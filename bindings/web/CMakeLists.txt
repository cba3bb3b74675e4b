# A project of its own, for Emscripten's toolchain. tools/web.sh builds it.
cmake_minimum_required(VERSION 3.25)
project(KarstWeb LANGUAGES CXX)

# Without threads, a page needs no special HTTP headers.
add_compile_options(-msimd128 -fwasm-exceptions)
add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -Wno-version-check)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

cmake_path(SET karst_root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../)
add_subdirectory(${karst_root} karst)
set_target_properties(karst PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# Nothing here calls the C API, so it is not compiled.
file(GLOB c_api CONFIGURE_DEPENDS ${karst_root}src/c/*.cpp)
set_source_files_properties(${c_api} TARGET_DIRECTORY karst PROPERTIES HEADER_FILE_ONLY ON)
# Folders that do little work on voxels outside their vector kernels are compiled for size. The
# option goes on each folder's joined file, since CMake joins no file that has options of its own.
function(karst_shrink option)
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/karst/src/CMakeFiles/karst.dir/Unity)
    foreach(folder IN LISTS ARGN)
        set_source_files_properties(${joined}/unity_of_${folder}_cxx.cxx
            TARGET_DIRECTORY karst PROPERTIES COMPILE_OPTIONS ${option})
    endforeach()
endfunction()
karst_shrink(-Oz api net persist rules save schema)
karst_shrink(-Os bodies formula stream structure volume water)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} native/*.cpp)
add_executable(karst-web ${sources})
karst_target(karst-web)
set_target_properties(karst-web PROPERTIES
    OUTPUT_NAME karst RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(karst-web PRIVATE -Oz)
target_link_libraries(karst-web PRIVATE Karst::karst embind)
# src/bridge.ts reads the .wasm file, so the script needs nothing of Node's. It has no `eval`, which
# a page's Content-Security-Policy may forbid.
target_link_options(karst-web PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker
    -sINCOMING_MODULE_JS_API=instantiateWasm -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0)

# Programs for Node, which ./dev cross and ./dev web bench run.
add_link_options(-sNODERAWFS -sEXIT_RUNTIME)
add_subdirectory(${karst_root}tests/cross cross EXCLUDE_FROM_ALL)
add_subdirectory(${karst_root}bench/web bench EXCLUDE_FROM_ALL)
