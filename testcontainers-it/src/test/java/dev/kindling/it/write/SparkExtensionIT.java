package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.local.SparkExtension;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** The extension's server is set up by this module's junit-platform.properties. */
@Tag("soak")
@ExtendWith(SparkExtension.class)
class SparkExtensionIT {
  @RepeatedTest(2)
  void eachTestHasItsOwnTablesOnAServerWithItsSettings(Spark spark) {
    assertThat(spark.catalog().tables()).isEmpty();
    spark.range(3).write().format("delta").table("mine");
    assertThat(spark.table("mine").count()).isEqualTo(3);
    assertThat(spark.conf().get("spark.my.list")).contains("a=1,b=2");
    assertThat(
            spark
                .sql("select reflect('org.ejml.UtilEjml', 'isUncountable', 1.5d) x")
                .collect()
                .column("x")
                .values())
        .containsExactly("false");
  }
}
