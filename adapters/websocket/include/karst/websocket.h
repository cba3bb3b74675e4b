#pragma once

// A server's transport for browsers, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// A file that the transport serves over HTTP.
typedef struct karst_served_file {
    const char* path;     ///< Such as "index.html".
    karst_bytes content;  ///< It is copied.
} karst_served_file;

/// The settings of the transport. See karst::WebSocketDef.
typedef struct karst_websocket_def {
    uint32_t size;               ///< The sizeof this struct.
    const char* address;         ///< HOST:PORT. Port 0 picks a free one. Null: 127.0.0.1:7780.
    const char* certificate;     ///< The file of a PEM chain, for HTTPS. Null: plain HTTP.
    const char* key;             ///< The file of its private key. Null: the same file.
    const char* proxy;           ///< The https:// URL of a reverse proxy in front of it, or null.
    const char* const* origins;  ///< Those whose pages may connect, besides its own.
    size_t origin_count;         ///< The length of `origins`.
    const karst_served_file* files;  ///< All that it serves.
    size_t file_count;               ///< The length of `files`.
    int32_t max_peers;               ///< It turns away clients past this many.
} karst_websocket_def;

/// Traffic since a transport was made. See karst::WebSocketStats.
typedef struct karst_websocket_counters {
    uint32_t size;                        ///< The sizeof this struct.
    uint64_t sent_bytes, received_bytes;  ///< Payload of the peers' messages.
} karst_websocket_counters;

/// Opens a server's socket. Beyond loopback it needs a certificate or a proxy.
KARST_ADAPTER_API karst_status karst_websocket_listen(const karst_websocket_def* def,
                                                      karst_transport** transport);
/// Gives `take` the HOST:PORT of this side.
KARST_ADAPTER_API karst_status karst_websocket_local_address(const karst_transport* transport,
                                                             karst_text_fn take, void* user);
/// Gives `take` the HOST:PORT of a peer, or "".
KARST_ADAPTER_API karst_status karst_websocket_remote_address(const karst_transport* transport,
                                                              uint32_t peer, karst_text_fn take,
                                                              void* user);
/// Sleeps until there is work for the next update, or for `seconds` at most.
KARST_ADAPTER_API karst_status karst_websocket_wait(karst_transport* transport, double seconds);
/// Gives the traffic of all peers.
KARST_ADAPTER_API karst_status karst_websocket_stats(const karst_transport* transport,
                                                     karst_websocket_counters* stats);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
