# find_package(Karst) gives Karst::karst, and each component the target of that adapter.

set(karst_wanted karst ${Karst_FIND_COMPONENTS})
if("scene" IN_LIST karst_wanted)
    list(INSERT karst_wanted 1 import)
endif()
list(REMOVE_DUPLICATES karst_wanted)

foreach(karst_part IN LISTS karst_wanted)
    if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/${karst_part}-targets.cmake")
        include("${CMAKE_CURRENT_LIST_DIR}/${karst_part}-dependencies.cmake" OPTIONAL)
        include("${CMAKE_CURRENT_LIST_DIR}/${karst_part}-targets.cmake")
        set(Karst_${karst_part}_FOUND TRUE)
    elseif(Karst_FIND_REQUIRED_${karst_part})
        set(Karst_FOUND FALSE)
        set(Karst_NOT_FOUND_MESSAGE "This installation of Karst has no adapter ${karst_part}.")
    endif()
endforeach()
unset(karst_wanted)
