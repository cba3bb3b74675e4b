include(dependencies.cmake)

add_library(karst_bullet STATIC
    bullet_physics.cpp contact_search.cpp static_mesh.cpp ground_contacts.cpp rigid_body.cpp simulation.cpp
    triangle_tree.cpp)
karst_library(bullet REQUIRES bullet-float64)
target_link_libraries(karst_bullet PRIVATE PkgConfig::bullet)
