package io.icewake.source.internal.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.EOFException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import javax.net.ssl.SSLException;
import org.apache.flink.util.SerializedThrowable;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

class FaultsTest {
  @ParameterizedTest
  @CsvSource({
    "408, OUTAGE",
    "429, OUTAGE",
    "500, OUTAGE",
    "502, OUTAGE",
    "503, OUTAGE",
    "504, OUTAGE",
    "400, OTHER",
    "403, OTHER",
    "404, OTHER",
    "501, OTHER"
  })
  void statusDecidesForAStoreAndACatalogAlsoOverTheWire(int status, Faults.Kind kind) {
    Throwable catalog =
        catchThrowable(
            () ->
                ErrorHandlers.defaultErrorHandler()
                    .accept(
                        ErrorResponse.builder()
                            .responseCode(status)
                            .withMessage("No")
                            .withType("Any")
                            .build()));
    assertThat(
            List.of(
                s3(status, "No"),
                new SerializedThrowable(s3(status, "No")),
                catalog,
                new IllegalStateException("Status code " + status + ", \"No\""),
                new IOException(status + " Some Reason\nGET https://storage")))
        .allSatisfy(
            failure ->
                assertThat(Faults.classify(new RuntimeException(failure)))
                    .as("%s", failure)
                    .isEqualTo(kind));
  }

  @Test
  void aMethodThatFlinkOrIcebergLacksIsNotRetriedAndNamesTheRightJars() {
    Throwable missing =
        new RuntimeException(
            new NoSuchMethodError(
                "'java.util.Map org.apache.iceberg.ContentFile.avgValueSizes()'"));

    for (Throwable failure : List.of(missing, new SerializedThrowable(missing))) {
      assertThat(Faults.classify(failure)).isEqualTo(Faults.Kind.REFUSAL);
      assertThat(Faults.describe(failure)).contains("avgValueSizes", "iceberg-flink-runtime-2.1");
    }
    assertThat(Faults.classify(new NoSuchMethodError("'void example.Driver.open()'")))
        .isEqualTo(Faults.Kind.OTHER);
  }

  @Test
  void lostConnectionIsAnOutageAndABadCertificateIsNot() {
    assertThat(
            List.of(
                new NoHttpResponseException("failed to respond"),
                new SSLException("closed", new EOFException())))
        .allMatch(failure -> Faults.classify(failure) == Faults.Kind.OUTAGE);
    assertThat(Faults.classify(new SSLException("PKIX", new CertificateException())))
        .isEqualTo(Faults.Kind.OTHER);
  }

  @Test
  void errorInsideASuccessOfS3IsAnOutage() {
    assertThat(Faults.classify(s3(200, "We encountered an internal error.")))
        .isEqualTo(Faults.Kind.OUTAGE);
  }

  @Test
  void spentTokenIsARejectionAlsoWhenNoReasonComesWithIt() {
    assertThat(
            List.of(
                s3(400, "The provided token has expired."),
                s3(400, null),
                s3(403, "Access Denied")))
        .allMatch(Faults::isRejected);
    assertThat(Faults.isRejected(s3(400, "Your proposed upload is too small"))).isFalse();
  }

  private static Throwable s3(int status, String message) {
    return S3Exception.builder()
        .statusCode(status)
        .awsErrorDetails(AwsErrorDetails.builder().serviceName("S3").errorMessage(message).build())
        .build();
  }
}
