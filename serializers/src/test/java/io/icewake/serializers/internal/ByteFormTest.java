package io.icewake.serializers.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.io.Output;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ByteFormTest {
  /** Release 0.1.0 wrote with Kryo 5, which only that line has. */
  @Test
  @Tag("flink-2.1")
  void bytesAreThoseOfKryo5() {
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      long number = random.nextLong() >> random.nextInt(64);
      int highest = new int[] {0x80, 0x800, 0x10000}[round % 3];
      String text =
          random
              .ints(random.nextInt(round % 100 == 0 ? 10_000 : 70), 0, highest)
              .mapToObj(c -> String.valueOf((char) c))
              .collect(Collectors.joining());
      Output kryo = new Output(16, -1);
      kryo.writeInt((int) number);
      kryo.writeLong(number);
      kryo.writeVarInt((int) number, true);
      kryo.writeVarLong(number, true);
      kryo.writeVarInt((int) number, false);
      kryo.writeVarLong(number, false);
      kryo.writeString(text);
      kryo.writeString(null);

      assertThat(write(number, text)).isEqualTo(kryo.toBytes());
      assertReads(kryo.toBytes(), number, text);
    }
  }

  /** Kryo 2 has the other byte order, and the short form for strings of up to 63 characters. */
  @Test
  void bytesAreTheSameOnBothLines() {
    String text = "a".repeat(33);
    byte[] bytes =
        HexFormat.of()
            .parseHex(
                "feffffff"
                    + "feffffffffffffff"
                    + "feffffff0f"
                    + "feffffffffffffffff"
                    + "0303a2"
                    + "61".repeat(33)
                    + "80");

    assertThat(write(-2, text)).isEqualTo(bytes);
    assertReads(bytes, -2, text);
  }

  private static byte[] write(long number, String text) {
    ByteOutput out = new ByteOutput();
    out.writeInt((int) number);
    out.writeLong(number);
    out.writeVarInt((int) number);
    out.writeVarLong(number);
    int narrow = (int) number;
    out.writeZigZag(narrow);
    out.writeZigZag(number);
    out.writeString(text);
    out.writeString(null);
    return out.toBytes();
  }

  private static void assertReads(byte[] bytes, long number, String text) {
    ByteInput in = new ByteInput(bytes);
    assertThat(in.readInt()).isEqualTo((int) number);
    assertThat(in.readLong()).isEqualTo(number);
    assertThat(in.readVarInt()).isEqualTo((int) number);
    assertThat(in.readVarLong()).isEqualTo(number);
    assertThat(Math.toIntExact(in.readZigZag())).isEqualTo((int) number);
    assertThat(in.readZigZag()).isEqualTo(number);
    assertThat(in.readString()).isEqualTo(text);
    assertThat(in.readNullableString()).isNull();
  }
}
