pkg_check_modules(QUIC REQUIRED IMPORTED_TARGET libngtcp2>=0.12.1 libngtcp2_crypto_gnutls gnutls)

add_library(karst_quic STATIC
    admission.cpp connection.cpp connection_setup.cpp framing.cpp host_port.cpp identity.cpp
    known_servers.cpp link.cpp platform.cpp quic_transport.cpp tls_session.cpp)
add_library(Karst::quic ALIAS karst_quic)
karst_target(karst_quic)
target_include_directories(karst_quic PUBLIC include)
target_link_libraries(karst_quic PUBLIC Karst::karst PRIVATE PkgConfig::QUIC)
