#include "zkvm/isa/program.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "absl/debugging/internal/demangle.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "util/status_macros.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {
namespace {

using File = std::span<const uint8_t>;

constexpr size_t kMaxSegments = 32;
constexpr size_t kMaxSymbolBytes = 1024;
constexpr size_t kMaxDisplayedNameBytes = 200;

template <class... Parts>
absl::Status MakeElfError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status MakeTruncationError(File file, const std::string& part) {
  return MakeElfError("ELF file truncated at offset ", file.size(), ", before the end of ", part);
}

// Returns nullopt if the array extends past the end of `file`.
template <class Entry>
std::optional<std::vector<Entry>> ReadArray(File file, uint64_t offset, uint64_t count) {
  if (count == 0) return std::vector<Entry>();
  if (offset > file.size() || count > (file.size() - offset) / sizeof(Entry)) return std::nullopt;
  std::vector<Entry> entries(count);
  std::memcpy(entries.data(), file.data() + offset, count * sizeof(Entry));
  return entries;
}

absl::StatusOr<Elf64_Ehdr> ReadHeader(File file) {
  if (file.size() < SELFMAG || std::memcmp(file.data(), ELFMAG, SELFMAG) != 0) {
    return MakeElfError("not an ELF file: the magic number is missing");
  }
  const auto headers = ReadArray<Elf64_Ehdr>(file, 0, 1);
  if (!headers.has_value()) return MakeTruncationError(file, "the ELF header");
  const Elf64_Ehdr& header = headers->front();
  if (header.e_ident[EI_DATA] != ELFDATA2LSB)
    return MakeElfError("the ELF file is not little-endian");
  if (header.e_machine != EM_RISCV) {
    return MakeElfError("the ELF file is not for RISC-V: e_machine is ", header.e_machine,
                        ", expected ", EM_RISCV);
  }
  if (header.e_ident[EI_CLASS] != ELFCLASS64) {
    return MakeElfError("the ELF file is not a 64-bit program; build it with -march=rv64im");
  }
  if (header.e_type != ET_EXEC) {
    return MakeElfError(
        "the ELF file is not a static executable; link it with -static and without -pie");
  }
  if ((header.e_flags & EF_RISCV_RVC) != 0) {
    return MakeElfError(
        "the ELF file uses compressed instructions; build all of it with -march=rv64im");
  }
  if ((header.e_flags & EF_RISCV_FLOAT_ABI) != EF_RISCV_FLOAT_ABI_SOFT) {
    return MakeElfError(
        "the ELF file uses floating-point registers; build it with -march=rv64im -mabi=lp64");
  }
  if (header.e_phentsize != sizeof(Elf64_Phdr)) {
    return MakeElfError("the ELF header has e_phentsize=", header.e_phentsize, ", expected ",
                        sizeof(Elf64_Phdr));
  }
  return header;
}

// The number of bytes of `segment` in the initial memory image.
uint64_t GetImageSize(const Elf64_Phdr& segment) {
  return (segment.p_flags & PF_W) != 0 ? segment.p_filesz : segment.p_memsz;
}

// The loaded segments, in the order of their addresses.
absl::StatusOr<std::vector<Elf64_Phdr>> ReadSegments(File file, const Elf64_Ehdr& header) {
  const auto all = ReadArray<Elf64_Phdr>(file, header.e_phoff, header.e_phnum);
  if (!all.has_value()) return MakeTruncationError(file, "the program headers");
  std::vector<Elf64_Phdr> segments;
  for (const Elf64_Phdr& segment : *all) {
    if (segment.p_type == PT_INTERP || segment.p_type == PT_DYNAMIC) {
      return MakeElfError("the ELF file is dynamically linked; link it with -static");
    }
    if (segment.p_type == PT_LOAD && segment.p_memsz > 0) segments.push_back(segment);
  }
  if (segments.empty() || segments.size() > kMaxSegments) {
    return MakeElfError("the ELF file has ", segments.size(), " loadable segments, expected 1 to ",
                        kMaxSegments);
  }
  std::ranges::sort(segments, {}, &Elf64_Phdr::p_vaddr);

  uint64_t end = 0;
  uint64_t image_bytes = 0;
  for (const Elf64_Phdr& segment : segments) {
    const std::string name = absl::StrFormat("the ELF segment at %#x", segment.p_vaddr);
    if (segment.p_vaddr < kLowestAddress || segment.p_vaddr > kSegmentsEnd ||
        segment.p_memsz > kSegmentsEnd - segment.p_vaddr) {
      return MakeElfError(
          name, absl::StrFormat(" is not within %#x to %#x", kLowestAddress, kSegmentsEnd));
    }
    if (segment.p_vaddr < end) return MakeElfError(name, " overlaps the previous segment");
    if (segment.p_filesz > segment.p_memsz)
      return MakeElfError(name, " has p_filesz=", segment.p_filesz,
                          ", above p_memsz=", segment.p_memsz);
    if (segment.p_filesz > file.size() - std::min<uint64_t>(segment.p_offset, file.size())) {
      return MakeTruncationError(file, name);
    }
    if ((segment.p_flags & PF_X) != 0 && (segment.p_flags & PF_W) != 0) {
      return MakeElfError(name, " is both writable and executable");
    }
    end = segment.p_vaddr + segment.p_memsz;
    image_bytes += GetImageSize(segment);
  }
  if (image_bytes > kMaxImageMebibytes << 20) {
    return MakeElfError("the ELF file has ", image_bytes,
                        " bytes of code and data, over the limit of ", kMaxImageMebibytes, " MiB");
  }
  return segments;
}

absl::Status LoadCode(File file, std::span<const Elf64_Phdr> segments, Program& program) {
  for (const Elf64_Phdr& segment : segments) {
    if ((segment.p_flags & PF_X) == 0) continue;
    if (segment.p_vaddr % 4 != 0)
      return MakeElfError(
          absl::StrFormat("the code segment at %#x is not aligned to 4 bytes", segment.p_vaddr));
    const auto encodings = ReadArray<uint32_t>(file, segment.p_offset, segment.p_filesz / 4);
    program.code_segments.emplace_back(segment.p_vaddr, program.code.size(), encodings->size());
    for (uint32_t pc = segment.p_vaddr; const uint32_t encoding : *encodings) {
      program.code.push_back({Decoder(pc, encoding).Decode(), encoding, pc});
      pc += 4;
    }
  }
  return absl::OkStatus();
}

// A word is read-only if any of its bytes is.
void LoadImage(File file, std::span<const Elf64_Phdr> segments, Program& program) {
  std::vector<Program::ImageWord>& image = program.image;
  for (const Elf64_Phdr& segment : segments) {
    const uint64_t end = segment.p_vaddr + GetImageSize(segment);
    for (uint64_t address = segment.p_vaddr; address < end; ++address) {
      if (image.empty() || address >= image.back().address + 8) {
        const uint32_t line = address - address % kLineBytes;
        for (uint32_t i = 0; i < kLineBytes; i += 8) image.push_back({line + i});
      }
      Program::ImageWord& word = image[image.size() - kLineWords + address % kLineBytes / 8];
      word.read_only |= (segment.p_flags & PF_W) == 0;
      if (const uint64_t at = address - segment.p_vaddr; at < segment.p_filesz) {
        word.value |= uint64_t{file[segment.p_offset + at]} << (address % 8 * 8);
      }
    }
  }

  program.memory_begin = segments.front().p_vaddr - segments.front().p_vaddr % kLowestAddress;
  uint32_t free_from = program.memory_begin / kLineBytes;
  for (size_t i = 0; i <= image.size(); i += kLineWords) {
    const uint32_t line = (i < image.size() ? image[i].address : kMemoryEnd) / kLineBytes;
    if (line > free_from) program.free_regions.push_back({free_from, line});
    free_from = line + 1;
  }
}

absl::Status LoadFunctions(File file, const Elf64_Ehdr& header, Program& program) {
  const auto sections = ReadArray<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  if (!sections.has_value()) return MakeTruncationError(file, "the section headers");
  for (const Elf64_Shdr& section : *sections) {
    if (section.sh_type != SHT_SYMTAB) continue;
    const Elf64_Shdr& strings = (*sections)[section.sh_link % sections->size()];
    const auto names = ReadArray<char>(file, strings.sh_offset, strings.sh_size);
    const auto symbols =
        ReadArray<Elf64_Sym>(file, section.sh_offset, section.sh_size / sizeof(Elf64_Sym));
    if (!names.has_value() || !symbols.has_value())
      return MakeElfError(
          "the ELF symbol table or its string table extends past the end of the file");
    program.symbol_names.assign_range(*names);
    for (const Elf64_Sym& symbol : *symbols) {
      const bool is_function =
          ELF64_ST_TYPE(symbol.st_info) == STT_FUNC || symbol.st_value == header.e_entry;
      if (!is_function || symbol.st_name >= names->size()) continue;
      const char initial = (*names)[symbol.st_name];
      if (initial == '\0' || initial == '$' || initial == '.') continue;  // the assembler's own
      if (program.FindInstruction(symbol.st_value) == nullptr) continue;
      program.functions.try_emplace(symbol.st_value, symbol.st_name);
    }
    break;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Program> Program::FromElf(File file) {
  ASSIGN_OR_RETURN(const Elf64_Ehdr header, ReadHeader(file));
  ASSIGN_OR_RETURN(const std::vector<Elf64_Phdr> segments, ReadSegments(file, header));

  Program program;
  RETURN_IF_ERROR(LoadCode(file, segments, program));
  RETURN_IF_ERROR(LoadFunctions(file, header, program));
  if (program.FindInstruction(header.e_entry) == nullptr) {
    return MakeElfError(absl::StrFormat(
        "the ELF entry point %#x is not an instruction in an executable segment", header.e_entry));
  }
  program.entry = header.e_entry;
  LoadImage(file, segments, program);
  return program;
}

std::string Program::GetFunctionName(uint64_t pc) const {
  const auto after = functions.upper_bound(pc);
  if (after == functions.begin() || FindInstruction(pc) == nullptr) return "?";
  const char* const start = &symbol_names[std::prev(after)->second];
  const std::string symbol(start, strnlen(start, kMaxSymbolBytes));
  // abi::__cxa_demangle takes time and memory exponential in the length of a hostile symbol.
  std::array<char, kMaxDisplayedNameBytes> demangled = {};
  const bool is_demangled =
      absl::debugging_internal::Demangle(symbol.c_str(), demangled.data(), demangled.size());
  return absl::CHexEscape(is_demangled ? demangled.data() : symbol.substr(0, demangled.size()));
}

}  // namespace spillway::machine
