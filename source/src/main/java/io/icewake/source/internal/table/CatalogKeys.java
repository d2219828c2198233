package io.icewake.source.internal.table;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The catalog properties of Iceberg's Java library. Iceberg ignores a key that it does not know,
 * and keeps no list of those that it does.
 */
public final class CatalogKeys {
  private static final List<String> KEYS =
      words(
          """
          uri warehouse catalog-impl io-impl metrics-reporter-impl lock-impl clients user
          unique-table-location suppress-permission-error list-all-tables client-pool-cache-keys
          client.pool.cache.eviction-interval-ms app-id app-name cache-enabled ref

          prefix token credential scope audience resource oauth2-server-uri token-expires-in-ms
          token-refresh-enabled token-exchange-enabled auth.session-timeout-ms rest-page-size
          snapshot-loading-mode scan-planning-mode namespace-separator view-endpoints-supported
          rest-metrics-reporting-enabled rest.auth.type rest.auth.basic.username
          rest.auth.basic.password rest.auth.sigv4.delegate-auth-type rest.sigv4-enabled
          rest.signing-region rest.signing-name rest.access-key-id rest.secret-access-key
          rest.session-token

          jdbc.user jdbc.password jdbc.schema-version retryable_status_codes

          s3.endpoint s3.access-key-id s3.secret-access-key s3.session-token s3.path-style-access
          s3.acl s3.staging-dir s3.client-factory-impl s3.checksum-enabled s3.delete-enabled
          s3.chunked-encoding-enabled s3.remote-signing-enabled s3.use-arn-region-enabled
          s3.acceleration-enabled s3.dualstack-enabled s3.cross-region-access-enabled
          s3.preload-client-enabled s3.session-token-expires-at-ms s3.sse.type s3.sse.key s3.sse.md5
          client.region client.factory client.credentials-provider client.legacy-md5-plugin-enabled
          client.refresh-credentials-endpoint client.refresh-credentials-enabled
          """);

  /** Families whose members belong to a driver, a server or another store. */
  private static final List<String> PREFIXES =
      words(
          """
          hive. jdbc. header. table-default. table-override. view-default. view-override.
          cache. io.manifest. lock. encryption. signer. rest.client. rest.remote-signing.
          rest-scan-planning. rest-table-cache. http-client. client.assume-role.
          client.credentials-provider. s3.write. s3.delete. s3.multipart. s3.retry. s3.crt.
          s3.signer. s3.access-points. s3.access-grants. s3.analytics-accelerator.
          s3.directory-bucket. glue. dynamodb. lakeformation. kms. gcs. gcp. adls. oss. nessie.
          authentication. dell. ecs. ref.
          """);

  /** The first words of properties, including those whose members are listed. */
  private static final Pattern FAMILIES =
      Pattern.compile(
          "(adls|auth|authentication|cache|client|dell|dynamodb|ecs|encryption|gcp|gcs|glue|header|hive|http-client|io|jdbc"
              + "|lock|nessie|oauth2|oss|ref|rest|s3|table-default|table-override|token|view)[.-].+");

  private CatalogKeys() {}

  public static boolean isKnown(String key) {
    return KEYS.contains(key) || PREFIXES.stream().anyMatch(key::startsWith);
  }

  /** Also true of a key that is mistyped, or that only a newer Iceberg has. */
  public static boolean isOfKnownFamily(String key) {
    return FAMILIES.matcher(key).matches();
  }

  public static List<String> listed() {
    return KEYS;
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
