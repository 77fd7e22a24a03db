// Replaces operator new for the whole program, which has one thread. ns-3 makes and drops
// dozens of small objects for each reception; here each costs a push or a pop on a list of its
// size.
//
// It saves 7% of a run of 120 nodes (docs/performance.md). It would break if ns-3 started a
// thread, and it hides misuse of memory from valgrind. --stock-ns3 leaves it out.
//
// Include it in one source file only.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <new>
#include <sys/mman.h>

namespace electsim
{

class Pool
{
  public:
    // Reserves the address space. Until then, and if that fails, the pool gives nothing.
    void Open()
    {
        void* base = mmap(nullptr,
                          PAGES * PAGE,
                          PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                          -1,
                          0);
        if (base == MAP_FAILED)
        {
            return;
        }
        m_base = base;
#ifdef MADV_HUGEPAGE
        // Each frame touches a hundred nodes, all over the pool.
        madvise(m_base, PAGES * PAGE, MADV_HUGEPAGE);
#endif
    }

    // Returns null for what malloc has to serve.
    void* Take(size_t size)
    {
        if (size > LARGEST)
        {
            return nullptr;
        }
        size_t grade = size == 0 ? 0 : (size - 1) / STEP;
        if (!m_free[grade] && !AddPage(grade))
        {
            return nullptr;
        }
        Block* block = m_free[grade];
        m_free[grade] = block->next;
        return block;
    }

    // Returns whether the memory was the pool's.
    bool Give(void* memory)
    {
        size_t page =
            (reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(m_base)) / PAGE;
        if (page >= m_pages)
        {
            return false;
        }
        Block*& first = m_free[m_grades[page]];
        first = new (memory) Block{first};
        return true;
    }

  private:
    static constexpr size_t STEP = 16;
    static constexpr size_t LARGEST = 1024;
    static constexpr size_t PAGE = 16 << 10;
    // Address space only: a page takes memory once it is used.
    static constexpr size_t PAGES = (1 << 30) / PAGE;

    struct Block
    {
        Block* next;
    };

    [[gnu::noinline]] bool AddPage(size_t grade)
    {
        if (!m_base || m_pages == PAGES)
        {
            return false;
        }
        char* page = static_cast<char*>(m_base) + m_pages * PAGE;
        m_grades[m_pages++] = grade;
        size_t size = (grade + 1) * STEP;
        for (size_t block = PAGE / size; block-- > 0;)
        {
            Give(page + block * size);
        }
        return true;
    }

    void* m_base = nullptr;
    size_t m_pages = 0;
    uint8_t m_grades[PAGES] = {};
    Block* m_free[LARGEST / STEP] = {};
};

// It is ready before any constructor runs, since it is all zeros.
inline Pool g_pool;

} // namespace electsim

[[gnu::noinline]] void*
operator new(size_t size)
{
    void* memory = electsim::g_pool.Take(size);
    if (!memory && !(memory = std::malloc(size)))
    {
        throw std::bad_alloc();
    }
    return memory;
}

[[gnu::noinline]] void
operator delete(void* memory) noexcept
{
    if (!electsim::g_pool.Give(memory))
    {
        std::free(memory);
    }
}

[[gnu::noinline]] void
operator delete(void* memory, size_t) noexcept
{
    operator delete(memory);
}
