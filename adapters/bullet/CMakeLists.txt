# In single precision a body 100 km from the origin moves too slowly, or not at all.
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)

add_library(karst_bullet STATIC
    bullet_physics.cpp contact_search.cpp ground.cpp ground_contacts.cpp rock.cpp simulation.cpp
    triangle_tree.cpp)
add_library(Karst::bullet ALIAS karst_bullet)
karst_target(karst_bullet)
target_include_directories(karst_bullet PUBLIC include)
target_link_libraries(karst_bullet PUBLIC Karst::karst PRIVATE PkgConfig::bullet)
