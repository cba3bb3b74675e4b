include(dependencies.cmake)

add_library(karst_bullet STATIC
    bullet_physics.cpp contact_reports.cpp contact_search.cpp hull_contacts.cpp joints.cpp
    nearest_points.cpp pair_contacts.cpp pinched_bodies.cpp rigid_body.cpp simulation.cpp
    static_mesh.cpp triangle_tree.cpp)
karst_library(bullet REQUIRES bullet-float64)
target_link_libraries(karst_bullet PRIVATE PkgConfig::bullet)
