// The page downloads builtin:en-fr when a figure needs it, so here it is a file like any other.
#include "models/pretrained/pretrained.hpp"

heed::SafetensorsReader heed::detail::open_model(const std::filesystem::path& file) {
    return SafetensorsReader(file);
}
