#include "simulation/laws/law.hpp"

namespace karst::simulation {

std::span<const LawEntry> laws() {
    static const std::vector<LawEntry> all{
        {"all-or-nothing", make_all_or_nothing},
        {"balance", make_balance},
        {"nothing-lost", make_nothing_lost},
        {"rules-hold", make_rules_hold},
        {"clients-agree", make_clients_agree},
        {"nothing-hangs", make_nothing_hangs},
        {"characters-free", make_characters_free},
        {"one-world", make_one_world},
        {"no-stall", make_no_stall},
        {"bounded", make_bounded},
    };
    return all;
}

}  // namespace karst::simulation
