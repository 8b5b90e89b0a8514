#include "ghc/source/library_types.h"

#include "base/alloc.h"

/* Libraries and their versions reuse names, so a name has a row for each usual meaning. */
static const struct {
    const char *names;
    uint32_t pointers;
    uint32_t least_bytes;
    uint32_t most_bytes;
} rows[] = {
    {"Int Word Int64 Word64 Double Char Ptr FunPtr StablePtr Addr IntPtr WordPtr CLong CULong "
     "CLLong CULLong CSize CSsize CTime COff CDouble CString EpochTime FileOffset",
     0, 8, 8},
    {"Int8 Int16 Int32 Word8 Word16 Word32 Float CChar CUChar CShort CUShort CInt CUInt CFloat "
     "CBool CPid ProcessID Fd PortNumber HostAddress",
     0, 1, 8},
    {"Proxy", 0, 0, 0},
    {"UUID Fingerprint StdGen SMGen TimeSpec", 0, 16, 16},
    {"IORef STRef MVar TVar TMVar TSem QSem QSemN MutVar ThreadId Weak StableName ShortByteString "
     "ShortText ByteArray MutableByteArray PrimArray MutablePrimArray SmallArray "
     "SmallMutableArray MutableArray IO STM ST ShowS",
     1, 0, 0},
    {"ForeignPtr", 1, 8, 8},
    {"Text Vector MVector IOVector STVector", 1, 16, 16},
    {"ByteString", 1, 16, 24},
    {"Text ByteString", 2, 17, 24}, /* the lazy ones, whose sums GHC 9.6 can unpack */
    {"Chan TChan TQueue UTCTime NonEmpty Ratio Rational", 2, 0, 0},
    {"Array IOArray STArray UArray IOUArray STUArray", 3, 8, 8},
    {"TBQueue", 4, 8, 8},
    {"TBQueue", 5, 0, 0},
    /* An unboxed vector of tuples has its length, and a vector for each component. */
    {"Vector MVector IOVector STVector", 2, 8, 8},
    {"Vector MVector IOVector STVector", 3, 8, 8},
};

static bool is_among(struct str name, const char *names)
{
    for (struct str rest = str_of(names); rest.length > 0;) {
        if (str_equal(str_word(&rest), name))
            return true;
    }
    return false;
}

bool library_type_sizes(struct str name, struct sizes *sizes)
{
    bool is_known = false;
    *sizes = (struct sizes){0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!is_among(name, rows[i].names))
            continue;
        is_known = true;
        sizes_allow(sizes, rows[i].pointers, rows[i].least_bytes, rows[i].most_bytes);
        /* A namesake may be only a pointer, as a lazy Text and the Array of primitive are. */
        if (rows[i].pointers > 0)
            sizes_allow(sizes, 1, 0, 0);
    }
    return is_known;
}

/* Some are newtypes of such a type. */
bool library_type_is_sum(struct str name)
{
    return is_among(name, "Bool Maybe Either Ordering String FilePath Integer Natural Map IntMap "
                          "Set IntSet Seq HashMap HashSet Handle Value SockAddr Day DiffTime "
                          "NominalDiffTime POSIXTime");
}
