// Tells counter.rs of each operation that libtorch runs on this thread.

#include <ATen/SequenceNumber.h>
#include <ATen/record_function.h>

extern "C" void evalatin_on_start(const char *name, int64_t node, uint64_t next_node);
extern "C" void evalatin_on_end(const char *name, uint64_t next_node);

extern "C" uint64_t evalatin_observe() noexcept {
    auto start = [](const at::RecordFunction &call) -> std::unique_ptr<at::ObserverContext> {
        bool is_node = call.scope() == at::RecordScope::BACKWARD_FUNCTION;
        evalatin_on_start(call.name(), is_node ? call.seqNr() : -1, at::sequence_number::peek());
        return nullptr;
    };
    auto end = [](const at::RecordFunction &call, at::ObserverContext *) {
        evalatin_on_end(call.name(), at::sequence_number::peek());
    };
    return at::addThreadLocalCallback(at::RecordFunctionCallback(start, end));
}

extern "C" void evalatin_stop_observing(uint64_t observer) noexcept { at::removeCallback(observer); }

extern "C" uint64_t evalatin_next_node() noexcept { return at::sequence_number::peek(); }
