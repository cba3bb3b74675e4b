# Puts Karst.dll, its sources and the native library that it loads in the build's csharp/ folder.
if(KARST_SHARED)
    message(FATAL_ERROR "The C# binding has a shared library of its own; turn KARST_SHARED off.")
endif()
set(folder ${PROJECT_BINARY_DIR}/csharp)

# A static Karst hides all of its symbols, so the C functions are compiled again to be exported.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/src/c/*.cpp)
add_library(karst_csharp_native SHARED ${sources})
set(headers ${PROJECT_SOURCE_DIR}/include/karst/karst.h)
foreach(adapter IN LISTS all_adapters)
    set(home ${PROJECT_SOURCE_DIR}/adapters/${adapter})
    if(TARGET karst_${adapter} AND EXISTS ${home}/c_api.cpp)
        file(GLOB found ${home}/include/karst/*.h)
        list(APPEND headers ${found})
        target_sources(karst_csharp_native PRIVATE ${home}/c_api.cpp)
        set_source_files_properties(${home}/c_api.cpp PROPERTIES UNITY_GROUP adapters)
        target_link_libraries(karst_csharp_native PRIVATE karst_${adapter})
    endif()
endforeach()
karst_target(karst_csharp_native)
target_include_directories(karst_csharp_native PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(karst_csharp_native PRIVATE KARST_SHARED KARST_BUILDING)
target_link_libraries(karst_csharp_native PRIVATE Karst::karst)
target_link_options(karst_csharp_native PRIVATE
    $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
set_target_properties(karst_csharp_native PROPERTIES OUTPUT_NAME karst
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
if(WIN32)
    set_target_properties(karst_csharp_native PROPERTIES PREFIX "")
endif()

file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cs)
set(generated ${folder}/source/Generated.cs)
set(mcs mcs -langversion:7.2 -warn:4 -optimize+ $<$<BOOL:${KARST_WERROR}>:-warnaserror+>)
add_custom_command(OUTPUT ${folder}/Karst.dll BYPRODUCTS ${generated} ${folder}/Karst.xml
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/runtime ${folder}/source
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py ${generated} ${headers}
    COMMAND ${mcs} -unsafe -target:library -out:${folder}/Karst.dll -doc:${folder}/Karst.xml
        ${runtime} ${generated}
    DEPENDS ${generator} ${runtime} ${headers}
    COMMENT "Generating and compiling the C# binding"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(karst-csharp ALL DEPENDS ${folder}/Karst.dll karst_csharp_native)

# karst_csharp_program(NAME SOURCES...) compiles NAME.exe beside the binding.
function(karst_csharp_program name)
    set(folder ${PROJECT_BINARY_DIR}/csharp)
    add_custom_command(OUTPUT ${folder}/${name}.exe
        COMMAND mcs -langversion:7.2 -warn:4 $<$<BOOL:${KARST_WERROR}>:-warnaserror+>
            -r:${folder}/Karst.dll -out:${folder}/${name}.exe ${ARGN}
        DEPENDS ${ARGN} ${folder}/Karst.dll karst-csharp
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${folder}/${name}.exe)
endfunction()
