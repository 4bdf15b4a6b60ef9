package dev.kindling.internal.connect;

import dev.kindling.ConnectionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Which certificate authorities a connection trusts. */
public final class Tls {
  private Tls() {}

  /** The PEM file that takes the place of the JDK's authorities, or null. */
  public static @Nullable Path certificates(Settings settings) {
    return settings.trustedCertificates != null
        ? settings.trustedCertificates
        : settings.variable("KINDLING_CA_FILE").map(Path::of).orElse(null);
  }

  /** Trusts the authorities in a PEM file, and no others. */
  public static SSLContext context(Path pem) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trusting(pem), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static TrustManager[] trusting(Path pem) {
    try (InputStream in = Files.newInputStream(pem)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      if (store.size() == 0) {
        throw new CertificateException("it is empty");
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return factory.getTrustManagers();
    } catch (IOException | GeneralSecurityException e) {
      throw new ConnectionException(
          ConnectionException.Reason.SETTINGS,
          "connect: no PEM certificates could be read from " + pem + " (" + e + ")",
          e);
    }
  }
}
