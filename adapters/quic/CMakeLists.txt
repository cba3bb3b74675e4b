include(dependencies.cmake)

add_library(karst_quic STATIC
    address_queue.cpp admission.cpp connection.cpp connection_setup.cpp framing.cpp
    identity.cpp known_servers.cpp link.cpp platform.cpp quic_transport.cpp tls_session.cpp)
karst_library(quic REQUIRES libngtcp2_crypto_gnutls libngtcp2 gnutls)
target_include_directories(karst_quic PRIVATE ../disk/private ../network/private)
target_link_libraries(karst_quic PRIVATE PkgConfig::QUIC)
