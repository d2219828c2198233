package io.icewake.sink.internal.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the key of {@code hmac_sha256}. Each process takes the key itself from its own
 * environment, so that it is in no job graph, message or table.
 *
 * @param variable the environment variable that holds it
 * @param fingerprint tells it from other keys
 */
public record MaskKey(String variable, String fingerprint) implements Serializable {
  public static final OptionDef<String> OPTION =
      OptionDef.of(
              "mask-key-env",
              OptionType.name("VARIABLE"),
              "The environment variable that holds the key of hmac_sha256. Default: ICEWAKE_MASK_KEY.")
          .method("maskKeyEnv")
          .remembered("icewake.mask-key-env");

  private static final String DEFAULT_VARIABLE = "ICEWAKE_MASK_KEY";
  private static final String ALGORITHM = "HmacSHA256";
  private static final int FINGERPRINT_BYTES = 8;

  /** The key that the options name, or else the replica's variable, or the usual one. */
  public static MaskKey find(Options options, @Nullable MaskKey stored) {
    String variable =
        options.get(OPTION).orElse(stored == null ? DEFAULT_VARIABLE : stored.variable);
    if (options.has(OPTION) && System.getenv(variable) == null) {
      // It may be the key itself, given by mistake.
      throw new Refusal(
          "%s names no environment variable that is set here. Give the name of one that holds the key, not the key",
          OPTION);
    }
    return new MaskKey(variable, fingerprint(load(variable)));
  }

  Mac newMac() {
    Mac mac = load(variable);
    if (!fingerprint(mac).equals(fingerprint)) {
      throw new Refusal(
          "%s holds another key on a worker than where the job plans. Give every process the same",
          variable);
    }
    return mac;
  }

  private static Mac load(String variable) {
    String key = System.getenv(variable);
    if (key == null || key.isEmpty()) {
      throw new Refusal(
          "hmac_sha256 needs a key. Set the environment variable %s for every process of the job, or name another with %s",
          variable, OPTION);
    }
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String fingerprint(Mac mac) {
    return HexFormat.of()
        .formatHex(mac.doFinal("icewake.mask-key".getBytes(UTF_8)), 0, FINGERPRINT_BYTES);
  }
}
