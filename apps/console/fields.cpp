#include "console/fields.hpp"

namespace karst::console {

std::string name_of(ErrorCode code) {
    switch (code) {
        case ErrorCode::invalid_argument: return "invalid_argument";
        case ErrorCode::not_found: return "not_found";
        case ErrorCode::too_large: return "too_large";
        case ErrorCode::corrupt_data: return "corrupt_data";
        case ErrorCode::incompatible: return "incompatible";
        case ErrorCode::io: return "io";
        case ErrorCode::not_authority: return "not_authority";
        case ErrorCode::out_of_reach: return "out_of_reach";
        case ErrorCode::not_allowed: return "not_allowed";
        case ErrorCode::too_soon: return "too_soon";
        case ErrorCode::blocked: return "blocked";
        case ErrorCode::no_supply: return "no_supply";
        case ErrorCode::in_use: return "in_use";
        case ErrorCode::lease_lost: return "lease_lost";
        case ErrorCode::conflict: return "conflict";
        case ErrorCode::not_loaded: return "not_loaded";
    }
    return "unknown";
}

}  // namespace karst::console
