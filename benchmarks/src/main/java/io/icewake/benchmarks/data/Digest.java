package io.icewake.benchmarks.data;

/**
 * A multiset of orders as a count and a sum of row hashes. Sums add and subtract as multisets do,
 * and need no memory. Beam's JVM loads this class too, so it depends on the JDK alone.
 */
public record Digest(long rows, long sum) {
  public static final Digest EMPTY = new Digest(0, 0);

  public static long hash(
      long id, int customer, double amount, byte[] status, byte[] note, long updatedMillis) {
    long hash = mix(mix(mix(id) + customer) + Double.doubleToLongBits(amount));
    return mix(mix(mix(hash + updatedMillis) + hash(status)) + hash(note));
  }

  public static Digest parse(String text) {
    int colon = text.indexOf(':');
    return new Digest(
        Long.parseLong(text.substring(0, colon)), Long.parseLong(text.substring(colon + 1)));
  }

  public Digest plus(Digest other) {
    return new Digest(rows + other.rows, sum + other.sum);
  }

  public Digest minus(Digest other) {
    return new Digest(rows - other.rows, sum - other.sum);
  }

  /** Fails the run unless this is what Iceberg's reader gave. */
  public void check(String what, Digest expected) {
    if (!equals(expected)) {
      throw new IllegalStateException(
          "Wrong result: " + what + " are " + this + " (count:hash), but should be " + expected);
    }
  }

  @Override
  public String toString() {
    return rows + ":" + sum;
  }

  static long hash(byte[] bytes) {
    long hash = bytes.length;
    for (byte next : bytes) {
      hash = hash * 1_000_003 + next;
    }
    return hash;
  }

  static long mix(long value) {
    long product = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L + 1;
    return product ^ product >>> 29;
  }
}
