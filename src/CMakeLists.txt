set(KARST_HIGHWAY_HEADERS "" CACHE PATH
    "Use Highway's headers in this folder alone, for the vectors that the compiler's flags allow")
if(KARST_HIGHWAY_HEADERS)
    find_package(Threads REQUIRED)
    add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
    target_include_directories(hwy::hwy INTERFACE ${KARST_HIGHWAY_HEADERS})
    target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
    include(dependencies.cmake)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(KARST_SHARED)
    add_library(karst SHARED)
else()
    add_library(karst STATIC)
endif()
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
if(NOT KARST_C_API)
    list(FILTER sources EXCLUDE REGEX "^c/")
endif()
target_sources(karst PRIVATE ${sources})
if(KARST_SHARED)
    set(cflags -DKARST_SHARED)
    karst_library(karst)
    target_compile_definitions(karst PUBLIC KARST_SHARED PRIVATE KARST_BUILDING)
    set_target_properties(karst PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    target_link_options(karst PRIVATE
        $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
else()
    karst_library(karst REQUIRES libhwy LIBS -lstdc++ -lm -pthread)
endif()
target_include_directories(karst PRIVATE .)
target_include_directories(karst SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(karst PRIVATE hwy::hwy Threads::Threads)

# What tests and benchmarks need to reach the private headers.
if(KARST_TESTS OR KARST_BENCH)
    add_library(karst_private INTERFACE)
    target_include_directories(karst_private INTERFACE .)
    target_link_libraries(karst_private INTERFACE karst hwy::hwy)
endif()

# The kernels keep vectors in structs, which those of SVE and RVV have no size for; such CPUs get
# NEON or plain code.
target_compile_definitions(karst PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# NEON needs no choice at run time, and with one GCC cannot make an array of Highway's vectors.
target_compile_definitions(karst PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
# Many loops over voxels are plain C++, and GCC vectorizes and unrolls those only at this level.
if(NOT KARST_COVERAGE)
    target_compile_options(karst PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O3>)
endif()
