// Tells the tuner which weights each position uses. tools/engine/tune.py builds and runs this.
//
//   tracer ROWS TERMS    lines of FEN  ->  the point count's entries, as two files of 16-bit
//   numbers
#include <fstream>
#include <iostream>
#include <map>

#include "engine/native/unity.cpp"

namespace tabiya {
namespace {

void write_numbers(std::ostream& file, std::initializer_list<int> numbers) {
    for (int number : numbers) {
        const auto narrow = std::int16_t(number);
        file.write(reinterpret_cast<const char*>(&narrow), sizeof(narrow));
    }
}

// Four sums of weights make an evaluation: White's lead in points, each side's pressure, and the
// prospects of the side that is ahead. `terms` gets (weight's index, count) for each sum, and
// `rows` the phase, the scale without the prospects, White's total and the four lengths.
void trace(const Position& position, std::ostream& rows, std::ostream& terms) {
    const PointCount count = point_count(position);
    std::map<int, int> sums[4];
    int base_scale = count.scale;
    for (const Entry& entry : count.entries) {
        if (!entry.weight) continue;
        const auto offset =
            reinterpret_cast<const char*>(entry.weight) - reinterpret_cast<const char*>(&kWeights);
        const int index = int(offset / sizeof(Pair));
        if (entry.account == Account::Points) {
            sums[0][index] += entry.color == White ? entry.count : -entry.count;
        } else if (entry.account == Account::Pressure) {
            sums[1 + entry.color][index] += entry.count;
        } else {
            sums[3][index] += entry.count;
            base_scale = kFullScale;
        }
    }
    const int total = position.side_to_move() == White ? count.total : -count.total;
    write_numbers(rows, {count.phase, base_scale, total});
    for (const auto& sum : sums) {
        int length = 0;
        for (const auto& [index, times] : sum)
            if (times && ++length) write_numbers(terms, {index, times});
        write_numbers(rows, {length});
    }
}

}  // namespace
}  // namespace tabiya

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "usage: tracer ROWS TERMS\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    std::ofstream rows(arguments[1], std::ios::binary), terms(arguments[2], std::ios::binary);
    for (std::string fen; std::getline(std::cin, fen);)
        tabiya::trace(tabiya::Position(fen), rows, terms);
}
