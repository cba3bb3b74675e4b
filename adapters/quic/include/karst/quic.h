#pragma once

// An encrypted transport over UDP, for C. The rules at the top of karst.h hold here too.

#include <karst/karst.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

/// The settings of a server's or a client's transport. See karst::QuicDef.
typedef struct karst_quic_def {
    uint32_t size;         ///< The sizeof this struct.
    const char* address;   ///< HOST:PORT. To listen, port 0 picks a free one. Null: 127.0.0.1:7770.
    const char* identity;  ///< The file of this side's key, made on first use. Null: not stored.
    const char* known_servers;  ///< A client's file of pinned keys. Null: any server is trusted.
    double lag, loss;   ///< Simulated seconds each way, and the share of packets that is lost.
    int32_t max_peers;  ///< A server turns away clients past this many.
} karst_quic_def;

/// Traffic since a transport was made. See karst::QuicStats.
typedef struct karst_quic_counters {
    uint32_t size;                        ///< The sizeof this struct.
    uint64_t sent_bytes, received_bytes;  ///< UDP payload.
} karst_quic_counters;

/// Opens a server's socket.
KARST_ADAPTER_API karst_status karst_quic_listen(const karst_quic_def* def,
                                                 karst_transport** transport);
/// Starts to connect to a server, and returns at once.
KARST_ADAPTER_API karst_status karst_quic_connect(const karst_quic_def* def,
                                                  karst_transport** transport);
/// Gives `take` the HOST:PORT of this side.
KARST_ADAPTER_API karst_status karst_quic_local_address(const karst_transport* transport,
                                                        karst_text_fn take, void* user);
/// Gives `take` the HOST:PORT of a server's peer, or "".
KARST_ADAPTER_API karst_status karst_quic_remote_address(const karst_transport* transport,
                                                         uint32_t peer, karst_text_fn take,
                                                         void* user);
/// Gives `take` this side's identity, as its peers see it.
KARST_ADAPTER_API karst_status karst_quic_identity(const karst_transport* transport,
                                                   karst_text_fn take, void* user);
/// Sleeps until there is work for the next update, or for `seconds` at most.
KARST_ADAPTER_API karst_status karst_quic_wait(karst_transport* transport, double seconds);
/// Leaves a peer out of the next flush, so that what it is sent shares packets with what follows.
KARST_ADAPTER_API karst_status karst_quic_hold(karst_transport* transport, uint32_t peer);
/// Gives the traffic of all peers.
KARST_ADAPTER_API karst_status karst_quic_stats(const karst_transport* transport,
                                                karst_quic_counters* stats);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
