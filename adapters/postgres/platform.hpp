#pragma once

// All that the adapter asks of the operating system beyond libpq and the standard library.
namespace karst::postgres {

/// Returns once the socket can be read, or written if that is asked for, or on a signal, or after
/// `seconds`. False in that last case.
bool wait_for_socket(int socket, bool or_writable, double seconds);

}  // namespace karst::postgres
