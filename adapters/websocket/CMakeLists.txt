include(dependencies.cmake)
# These have only headers, so an installed Karst does without them.
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(karst_websocket STATIC
    certificate.cpp connection.cpp peer_table.cpp proof.cpp send_queue.cpp site.cpp
    websocket_transport.cpp)
karst_library(websocket REQUIRES libssl libcrypto)
target_include_directories(karst_websocket PRIVATE ../network/private)
target_link_libraries(karst_websocket PRIVATE OpenSSL::SSL Threads::Threads
    $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
