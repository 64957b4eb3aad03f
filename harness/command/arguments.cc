#include "harness/command/arguments.h"

#include <CLI/CLI.hpp>
#include <chrono>
#include <climits>
#include <cstdint>
#include <sstream>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "harness/command/console.h"
#include "harness/command/option_types.h"
#include "spillway/fault.h"

namespace spillway::harness {
namespace {

constexpr char kDisclosureNotice[] =
    "Proofs are not zero-knowledge: a proof reveals the guest's input.";

// Unlike require_subcommand(1), this names a misspelt subcommand, and can list the choices.
void RequireOneSubcommand(CLI::App& app, const std::string& choices) {
  app.require_subcommand(0, 1);
  app.callback([&app, choices] {
    if (app.get_subcommands().empty()) throw CLI::RequiredError(choices);
  });
}

CLI::App& AddWorkload(CLI::App& command, Request& request, WorkloadKind kind,
                      const std::string& help) {
  return *command.add_subcommand(GetWorkloadName(kind), help)
              ->fallthrough()
              ->footer("See also: spillway " + command.get_name() + " --help")
              ->preparse_callback([&request, kind](size_t) { request.workload.kind = kind; });
}

// Requires options that determine the key, except in `verify --key`.
void RequireUnlessKeyIsGiven(CLI::App& workload, const Request& request,
                             const std::vector<CLI::Option*>& options) {
  const bool is_verify = workload.get_parent()->get_name() == "verify";
  for (CLI::Option* option : options) {
    option->required(!is_verify);
    if (is_verify) option->description(option->get_description() + " (optional with --key)");
  }
  workload.callback([&request, options] {
    for (const CLI::Option* option : options) {
      if (option->empty() && !request.key_path) {
        throw CLI::RequiredError(option->get_name() + " or --key");
      }
    }
  });
}

void AddElf(CLI::App& command, Request& request) {
  WorkloadArguments& arguments = request.workload;
  CLI::App& elf = AddWorkload(command, request, WorkloadKind::kElf,
                              "A static RV64IM program exits 0 with some output");
  RequireUnlessKeyIsGiven(elf, request, {AddPath(elf, "FILE", arguments.elf_path, "The program")});
  AddPath(elf, "--input", arguments.input_path,
          absl::StrCat("The guest's input (default empty). ", kDisclosureNotice));
  if (command.get_name() == "verify") {
    AddPath(elf, "--expect-output", arguments.expected_output_path,
            "The guest's expected output (default empty)");
  } else if (command.get_name() == "run" || command.get_name() == "prove") {
    AddPath(elf, "--output", request.output_paths.guest_output,
            "Write the guest's output to this file");
  }
}

void AddBlock(CLI::App& command, Request& request) {
  CLI::App& block = AddWorkload(command, request, WorkloadKind::kBlock,
                                "An Ethereum block is valid under mainnet rules");
  const std::string& name = command.get_name();
  const bool reads_block = name != "verify" && name != "key";
  AddPath(block, "DIR", request.workload.input_directory,
          reads_block ? "The directory with block.rlp and witness.json" : "Optional, and not read")
      ->required(reads_block);
  if (name == "verify") {
    AddDigest(block, "--block-hash", request.workload.block_hash, "The block's hash")->required();
  }
}

// The workloads that run in the RISC-V machine.
void AddGuestWorkloads(CLI::App& command, Request& request) {
  zkvm::GuestOptions& guest = request.workload.guest;
  AddInteger(command, "--epoch-log", guest.epoch_log, 1, 28,
             "At most 2^N cycles in a guest's shard (default 23)");
  AddInteger(command, "--max-cycles", guest.max_cycles, 1, zkvm::kMaxCycles,
             "Fail a guest that runs for more cycles");
  guest.log = LogGuestText;
  AddElf(command, request);
  AddBlock(command, request);
}

void AddWide(CLI::App& command, Request& request) {
  WorkloadArguments& arguments = request.workload;
  CLI::App& wide =
      AddWorkload(command, request, WorkloadKind::kWide, "The benchmark AIR: a cubic recurrence");
  RequireUnlessKeyIsGiven(wide, request,
                          {AddInteger(wide, "--log-rows", arguments.log_rows, 0,
                                      WideOptions::kMaxLogRows, "The trace has 2^N rows"),
                           AddInteger(wide, "--width", arguments.width, 1, WideOptions::kMaxWidth,
                                      "The number of columns")});
  AddInteger(wide, "--seed", arguments.seed, 0, UINT64_MAX,
             "The seed of the public first row (default 0)");
  AddChoice(wide, "--trace-memory", arguments.trace_memory,
            {{"pageable", TraceMemory::kPageable},
             {"pinned", TraceMemory::kPinned},
             {"device", TraceMemory::kDevice}},
            "The memory that holds the trace when the timing starts (default pageable)");
}

void AddAllWorkloads(CLI::App& command, Request& request) {
  RequireOneSubcommand(command, "A workload (wide, keccak, elf or block)");
  AddGuestWorkloads(command, request);
  AddWide(command, request);
  CLI::App& keccak = AddWorkload(command, request, WorkloadKind::kKeccak,
                                 "The Keccak-256 hashes of a block's witness");
  AddPath(keccak, "DIR", request.workload.input_directory, "The directory with witness.json")
      ->required();
}

// `verify` accepts the prover's options too, hidden and ignored, so that one set of options serves
// both subcommands.
void AddProverOptions(CLI::App& command, Request& request) {
  const bool is_verify = command.get_name() == "verify";
  ProverOptions& prover = request.prover;
  AddInteger(command, "--security-bits", request.parameters.security_bits, 1, 128,
             is_verify ? "The minimum security to accept (default 128)"
                       : "Provable security (default 128)");
  AddInteger(command, "--threads", prover.threads, 1, 1024, "Host threads (default all)");
  for (CLI::Option* option : {
           AddChoice(command, "--strategy", prover.strategy,
                     {{"auto", StrategyChoice::kAuto},
                      {"gpu", StrategyChoice::kGpu},
                      {"host", StrategyChoice::kHost},
                      {"simulated", StrategyChoice::kSimulated}},
                     "Where to prove (default auto: a GPU, with the host as the fallback)"),
           AddInteger(command, "--gpus", prover.gpus, 0, INT_MAX,
                      "The indices of the GPUs to use, such as 0,2 (default all)")
               ->delimiter(',')
               ->allow_extra_args(false),
           AddSize(command, "--vram-limit", prover.vram_limit,
                   "Limit on device memory, such as 0, 512MiB or 7.6GB"),
           AddSize(command, "--host-memory-limit", prover.host_memory_limit,
                   "Limit on the prover's own host memory"),
           AddSize(command, "--pinned-limit", prover.pinned_limit,
                   "Limit on pinned host memory; 0 disables pinning"),
           AddChoice(command, "--lowest-rung", prover.lowest_rung,
                     {{"resident", Rung::kResident},
                      {"evict", Rung::kEvict},
                      {"spill", Rung::kSpill},
                      {"host", Rung::kHost}},
                     "The last fallback that a prove may use (default host)"),
           AddSeconds(command, "--watchdog", prover.watchdog,
                      "Timeout for a device that makes no progress (default 10; 0.5 in a drill)"),
           AddChoice(command, "--hash", request.parameters.hash,
                     {{"blake3", Hash::kBlake3}, {"keccak", Hash::kKeccak256}},
                     "The hash of the trees and the transcript (default blake3)"),
           AddChoice(command, "--blowup", request.parameters.blowup, {{"2", 2}, {"4", 4}, {"8", 8}},
                     "Larger gives a smaller proof, more slowly (default 2)")
               ->transform(MakeIntegerTransform(2, 8).description("")),
       }) {
    option->group(is_verify ? "" : "Prover");
  }
}

CLI::App& AddSubcommand(CLI::App& app, Request& request, Subcommand subcommand,
                        const std::string& name, const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.preparse_callback([&request, subcommand](size_t) {
    request.subcommand = subcommand;
    if (subcommand == Subcommand::kDrill) request.prover.watchdog = std::chrono::milliseconds(500);
  });
  command
      .add_flag("--no-mpi", request.no_mpi,
                "Under mpirun or srun, work independently of the other processes")
      ->envname("SPILLWAY_NO_MPI")
      ->group(subcommand == Subcommand::kProve ? "Options" : "");  // the others always do
  return command;
}

void AddProve(CLI::App& app, Request& request) {
  CLI::App& prove = AddSubcommand(app, request, Subcommand::kProve, "prove",
                                  "Prove a workload and write the proof");
  AddAllWorkloads(prove, request);
  prove.footer(kDisclosureNotice);
  AddPath(prove, "--proof", request.output_paths.proof, "Write the proof to this file")->required();
  AddProverOptions(prove, request);
  const auto set_faults = [&request](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const absl::StatusOr<Fault> fault = ParseFault(text);
      if (!fault.ok()) throw CLI::ValidationError("--fault", std::string(fault.status().message()));
      request.prover.faults.push_back(*fault);
    }
  };
  prove
      .add_option_function<std::vector<std::string>>(
          "--fault", set_faults,
          "Inject KIND@SITE[#K][:midway][:sticky] into the device; may be repeated")
      ->allow_extra_args(false);
  AddInteger(prove, "--repeat", request.repeat_count, 1, 1'000'000,
             "Prove N times and report the median run");
  AddPath(prove, "--report", request.output_paths.report, "Write a JSON report to this file");
  AddPath(prove, "--trace", request.output_paths.timeline,
          "Write a timeline for Perfetto to this file");
  AddSeconds(prove, "--deadline", request.timeout, "Fail a prove that takes longer");
}

void AddVerify(CLI::App& app, Request& request) {
  CLI::App& verify = AddSubcommand(app, request, Subcommand::kVerify, "verify",
                                   "Check a proof of a workload; needs no GPU");
  AddAllWorkloads(verify, request);
  AddPath(verify, "--proof", request.proof_path, "The proof's file")->required();
  AddProverOptions(verify, request);
  CLI::Option* key = AddPath(verify, "--key", request.key_path,
                             "Verify with this key, which must match the workload's arguments");
  CLI::Option* digest =
      AddDigest(verify, "--key-digest", request.key_digest, "The key's expected digest");
  key->needs(digest);
  digest->needs(key);
}

void AddRun(CLI::App& app, Request& request) {
  CLI::App& run =
      AddSubcommand(app, request, Subcommand::kRun, "run", "Execute a guest without proving it");
  RequireOneSubcommand(run, "A workload (elf or block)");
  AddGuestWorkloads(run, request);
  run.add_flag("--profile", request.profile, "List cycles and cells by function and by table");
}

void AddDrill(CLI::App& app, Request& request) {
  CLI::App& drill = AddSubcommand(app, request, Subcommand::kDrill, "drill",
                                  "Prove under every fault at every site, and print the matrix");
  AddAllWorkloads(drill, request);
  AddProverOptions(drill, request);
  drill.add_flag("--midway", request.midway, "Fire each fault after its step's first kernel");
}

void AddKey(CLI::App& app, Request& request) {
  CLI::App& key = AddSubcommand(app, request, Subcommand::kKey, "key",
                                "Write a workload's verifying key and print its digest");
  AddAllWorkloads(key, request);
  AddPath(key, "--out", request.output_paths.key, "Write the key to this file")->required();
  AddProverOptions(key, request);
}

}  // namespace

absl::StatusOr<std::variant<Request, HelpText>> ParseArguments(int argc, const char* const* argv) {
  Request request;
  CLI::App app("A STARK prover that finishes, whatever its GPU does.", "spillway");
  app.set_version_flag("--version", SPILLWAY_VERSION);
  RequireOneSubcommand(app, "A subcommand (prove, verify, run, drill, key or devices)");
  AddProve(app, request);
  AddVerify(app, request);
  AddRun(app, request);
  AddDrill(app, request);
  AddKey(app, request);
  AddSubcommand(app, request, Subcommand::kDevices, "devices",
                "List each GPU and its usable memory, or why it cannot be used");
  app.footer(kDisclosureNotice);  // last, because subcommands inherit it when they are added
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_request) {
    std::ostringstream text;
    app.exit(help_request, text);
    return HelpText{std::string(absl::StripTrailingAsciiWhitespace(text.str()))};
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(absl::StrCat(error.what(), " (see --help)"));
  }
  return request;
}

}  // namespace spillway::harness
