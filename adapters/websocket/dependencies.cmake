find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
