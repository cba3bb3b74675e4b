#pragma once

#include "address.hpp"

namespace karst::postgres {

/// Fails if the address is that of a pooler which lends a session to other clients between
/// transactions. It leaves no setting in any session.
Result<> check_sessions_are_own(const Address& address);

}  // namespace karst::postgres
