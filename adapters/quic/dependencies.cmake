find_package(PkgConfig REQUIRED)
pkg_check_modules(QUIC REQUIRED IMPORTED_TARGET libngtcp2>=0.12.1 libngtcp2_crypto_gnutls gnutls)
