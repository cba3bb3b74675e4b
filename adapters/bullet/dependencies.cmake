find_package(PkgConfig REQUIRED)
# In single precision a body 100 km from the origin moves too slowly, or not at all.
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)
