# karst_imgui: Dear ImGui with its back ends for SDL and OpenGL, which Debian ships as sources.
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

# Their folder differs between releases, and imgui_impl_sdl became imgui_impl_sdl2.
file(GLOB_RECURSE found ${imgui_PREFIX}/share/doc/libimgui-dev/imgui_impl_opengl3.cpp
                        ${imgui_PREFIX}/share/imgui/imgui_impl_opengl3.cpp
                        ${imgui_PREFIX}/include/imgui/imgui_impl_opengl3.cpp)
list(TRANSFORM found REPLACE "/[^/]*$" "")
find_path(KARST_IMGUI_BACKENDS imgui_impl_opengl3.cpp HINTS ${found})
if(NOT KARST_IMGUI_BACKENDS)
    message(FATAL_ERROR "Set KARST_IMGUI_BACKENDS to the folder that has imgui_impl_opengl3.cpp. "
                        "libimgui-dev puts it under /usr/share/doc, unless dpkg leaves that out.")
endif()
file(GLOB sdl_backend ${KARST_IMGUI_BACKENDS}/imgui_impl_sdl.cpp
                      ${KARST_IMGUI_BACKENDS}/imgui_impl_sdl2.cpp)
find_path(KARST_IMGUI_BACKEND_HEADERS imgui_impl_opengl3.h REQUIRED
    HINTS ${imgui_INCLUDE_DIRS} ${KARST_IMGUI_BACKENDS} PATH_SUFFIXES backends)

file(CONFIGURE OUTPUT imgui_backends.cpp CONTENT [[
#define IMGUI_IMPL_OPENGL_LOADER_CUSTOM
#include <epoxy/gl.h>
#include "${KARST_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp"
#include "${sdl_backend}"
]])
add_library(karst_imgui STATIC ${CMAKE_CURRENT_BINARY_DIR}/imgui_backends.cpp)
set_target_properties(karst_imgui PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(karst_imgui SYSTEM PUBLIC ${KARST_IMGUI_BACKEND_HEADERS})
target_link_libraries(karst_imgui PUBLIC PkgConfig::imgui PRIVATE SDL2::SDL2 PkgConfig::epoxy)
